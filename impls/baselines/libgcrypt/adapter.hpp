// libgcrypt's cipher handles, used as a program would for many messages under one key.
#pragma once

#include <gcrypt.h>

#include <algorithm>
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

// One handle serves both directions, and setting the IV starts a new message.
template <int kAlgorithm, int kMode>
class Cipher {
 public:
  static const char* version() { return library_version(); }

  wb_status set_key(const KeySetup& setup) {
    if (!handle_) return WB_UNSUPPORTED;
    const size_t keys = kMode == GCRY_CIPHER_MODE_XTS ? 2 : 1;
    return status_of(gcry_cipher_setkey(handle(), setup.key, keys * gcry_cipher_get_algo_keylen(kAlgorithm)));
  }

  wb_status encrypt(const Message& m) { return apply(gcry_cipher_encrypt, m); }
  wb_status decrypt(const Message& m) { return apply(gcry_cipher_decrypt, m); }

 protected:
  [[nodiscard]] gcry_cipher_hd_t handle() const { return handle_.get(); }

 private:
  wb_status apply(auto call, const Message& m) {
    const auto start = kMode == GCRY_CIPHER_MODE_CTR ? gcry_cipher_setctr : gcry_cipher_setiv;
    if (start(handle(), m.tweak, m.tweak_bytes)) return WB_UNSUPPORTED;
    if constexpr (kMode == GCRY_CIPHER_MODE_GCM) {
      if (m.aad_bytes > 0 && gcry_cipher_authenticate(handle(), m.aad, m.aad_bytes)) return WB_UNSUPPORTED;
    }
    return status_of(call(handle(), m.out, m.bytes, m.in, m.bytes));
  }

  Handle handle_ = open_handle(kAlgorithm, kMode);
};

template <int kAlgorithm>
class Gcm : public Cipher<kAlgorithm, GCRY_CIPHER_MODE_GCM> {
 public:
  static size_t output_bytes(size_t bytes) { return bytes + kTagBytes; }

  wb_status encrypt(const Message& m) {
    if (const wb_status status = Base::encrypt(m)) return status;
    return status_of(gcry_cipher_gettag(this->handle(), m.out + m.bytes, kTagBytes));
  }

  wb_status decrypt(const Message& m) {
    const wb_status status = Base::decrypt(m);
    if (status == WB_OK && !gcry_cipher_checktag(this->handle(), m.in + m.bytes, kTagBytes)) return WB_OK;
    std::fill_n(m.out, m.bytes, 0);
    return status == WB_OK ? WB_NOT_AUTHENTIC : status;
  }

 private:
  using Base = Cipher<kAlgorithm, GCRY_CIPHER_MODE_GCM>;
  static constexpr size_t kTagBytes = 16;
};

}  // namespace wb::libgcrypt
