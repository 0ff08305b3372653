// OpenSSL's EVP interface, used as a program would for many messages under one key.
#pragma once

#include <openssl/evp.h>

#include <memory>

#include "mode.hpp"

namespace wb::openssl {

using Context = std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)>;

// OpenSSL refuses a key whose halves are equal.
template <auto kCipher>
class Xts {
 public:
  static const char* version() { return OpenSSL_version(OPENSSL_VERSION_STRING); }

  wb_status set_key(const KeySetup& setup) {
    const bool accepted = init(encryptor_, setup.key, 1) && init(decryptor_, setup.key, 0);
    return accepted ? WB_OK : WB_UNSUPPORTED;
  }

  wb_status encrypt(const Message& m) { return apply(encryptor_, m); }
  wb_status decrypt(const Message& m) { return apply(decryptor_, m); }

 private:
  // Naming the cipher again would look it up again.
  static bool init(const Context& context, const uint8_t* key, int encrypting) {
    const EVP_CIPHER* cipher = EVP_CIPHER_CTX_get0_cipher(context.get()) ? nullptr : kCipher();
    return EVP_CipherInit_ex2(context.get(), cipher, key, nullptr, encrypting, nullptr) == 1;
  }

  static wb_status apply(const Context& context, const Message& m) {
    int written = 0;
    const bool done = EVP_CipherInit_ex2(context.get(), nullptr, nullptr, m.tweak, -1, nullptr) == 1 &&
                      EVP_CipherUpdate(context.get(), m.out, &written, m.in, static_cast<int>(m.bytes)) == 1;
    return done ? WB_OK : WB_UNSUPPORTED;
  }

  Context encryptor_{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
  Context decryptor_{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
};

}  // namespace wb::openssl
