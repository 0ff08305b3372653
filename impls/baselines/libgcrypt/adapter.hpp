// libgcrypt's cipher handles, used as a program would for many messages under one key.
#pragma once

#include <gcrypt.h>

#include <memory>

#include "mode.hpp"

namespace wb::libgcrypt {

using Handle = std::unique_ptr<gcry_cipher_handle, decltype(&gcry_cipher_close)>;

// Also initialises the library, which must precede any other call.
inline const char* library_version() { return gcry_check_version(nullptr); }

inline Handle open_handle(int algorithm, int mode) {
  library_version();
  gcry_cipher_hd_t handle = nullptr;
  gcry_cipher_open(&handle, algorithm, mode, 0);
  return {handle, gcry_cipher_close};
}

inline wb_status status_of(gcry_error_t error) { return error ? WB_UNSUPPORTED : WB_OK; }

template <int kAlgorithm>
class Xts {
 public:
  static const char* version() { return library_version(); }

  wb_status set_key(const KeySetup& setup) {
    if (!handle_) return WB_UNSUPPORTED;
    return status_of(
        gcry_cipher_setkey(handle_.get(), setup.key, 2 * gcry_cipher_get_algo_keylen(kAlgorithm)));
  }

  wb_status encrypt(const Message& m) { return apply(gcry_cipher_encrypt, m); }
  wb_status decrypt(const Message& m) { return apply(gcry_cipher_decrypt, m); }

 private:
  wb_status apply(auto call, const Message& m) {
    if (gcry_cipher_setiv(handle_.get(), m.tweak, m.tweak_bytes)) return WB_UNSUPPORTED;
    return status_of(call(handle_.get(), m.out, m.bytes, m.in, m.bytes));
  }

  Handle handle_ = open_handle(kAlgorithm, GCRY_CIPHER_MODE_XTS);
};

}  // namespace wb::libgcrypt
