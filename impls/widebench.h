/* The C interface of an implementation: one mode, computed one way.
 *
 * The caller owns all memory. No call but set_key may allocate, and none may print.
 * New fields are only ever appended, so initialise these structures by name. */
#ifndef WIDEBENCH_H
#define WIDEBENCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WB_CONTEXT_ALIGNMENT 64

typedef enum wb_status {
  WB_OK = 0,
  WB_BAD_KEY_LENGTH = 1,
  WB_BAD_TWEAK_LENGTH = 2,
  WB_BAD_MESSAGE_LENGTH = 3, /* also: longer than set_key was told */
  WB_BAD_KEY = 4,            /* the mode's definition forbids this key */
  WB_BAD_TWEAK = 5,          /* a bit is set that the mode's tweak does not have */
  WB_NOT_AUTHENTIC = 6,      /* an AEAD refused the message; the output holds no plaintext */
  WB_UNSUPPORTED = 7         /* valid for the mode, but this implementation declines it */
} wb_status;

/* min, min + step, ... up to max, in bytes. */
typedef struct wb_lengths {
  size_t min, max, step;
} wb_lengths;

/* No pointer need be aligned. `in` and `out` are equal or do not overlap. */
typedef struct wb_message {
  const uint8_t* tweak; /* an AEAD's or stream cipher's nonce */
  size_t tweak_bytes;
  const uint8_t* aad; /* AEADs only */
  size_t aad_bytes;
  const uint8_t* in;
  uint8_t* out;
  size_t bytes; /* of the plaintext, in both directions */
} wb_message;

/* Processes `count` independent messages, which may differ in length. After a failure, no output is
 * meaningful. A context serves one thread at a time. */
typedef wb_status (*wb_call)(void* context, const wb_message* messages, size_t count);

/* A faster way to encrypt plaintexts of a special shape, timed as an operation of its own. */
typedef struct wb_shortcut {
  const char* name;
  wb_call prepare; /* not timed: fills any cache from `in`, and writes a plaintext of that shape to `out` */
  wb_call encrypt; /* on that plaintext, under any tweak, must agree with the implementation's `encrypt` */
} wb_shortcut;

typedef struct wb_impl {
  const char* mode;
  const char* name;
  const char* version; /* of the library behind it, or NULL */
  wb_lengths key, tweak, message;

  /* `longest` is the longest plaintext that the key must serve. */
  size_t (*context_bytes)(size_t longest);
  /* The context is all zero before the first call. It may be keyed again, with the same `longest`. */
  wb_status (*set_key)(void* context, const uint8_t* key, size_t key_bytes, size_t longest);
  void (*release)(void* context); /* NULL if set_key acquires nothing */

  size_t (*output_bytes)(size_t bytes); /* of `encrypt`; NULL if it preserves length */
  wb_call encrypt;                      /* an AEAD seals; a hash writes its digest */
  wb_call decrypt;                      /* an AEAD opens; NULL for a hash */

  const wb_shortcut* shortcuts;
  size_t shortcut_count;
} wb_impl;

#ifdef __cplusplus
}
#endif

#endif
