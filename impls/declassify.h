/* Marks a value that is computed from secrets, but is public: an AEAD's verdict, for one. */
#ifndef WIDEBENCH_DECLASSIFY_H
#define WIDEBENCH_DECLASSIFY_H

#ifdef __cplusplus
extern "C" {
#endif

/* Only the program that runs under Valgrind defines this. So it checks the very objects that are timed. */
__attribute__((weak, visibility("default"))) int wb_declassify_hook(int value);

/* Returns `value`, which code may then branch on. */
static inline int wb_declassify(int value) { return wb_declassify_hook ? wb_declassify_hook(value) : value; }

#ifdef __cplusplus
}
#endif

#endif
