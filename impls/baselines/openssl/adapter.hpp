// OpenSSL's EVP interface, used as a program would for many messages under one key.
#pragma once

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <climits>
#include <memory>

#include "mode.hpp"

namespace wb::openssl {

inline wb_status status_of(bool done) { return done ? WB_OK : WB_UNSUPPORTED; }

struct Adapter {
  static const char* version() { return OpenSSL_version(OPENSSL_VERSION_STRING); }
};

// One EVP context. Its calls return whether OpenSSL accepted them.
class Context {
 public:
  [[nodiscard]] EVP_CIPHER_CTX* get() const { return context_.get(); }

  // Naming the cipher again would look it up again.
  [[nodiscard]] bool set_key(const EVP_CIPHER* cipher, const uint8_t* key, Direction direction) const {
    if (!get()) return false;
    return init(EVP_CIPHER_CTX_get0_cipher(get()) ? nullptr : cipher, key, nullptr, direction);
  }

  [[nodiscard]] bool start(const uint8_t* iv, Direction direction) const {
    return init(nullptr, nullptr, iv, direction);
  }

  // Without `out`, the input is associated data. EVP counts bytes in an int.
  [[nodiscard]] bool update(const uint8_t* in, uint8_t* out, size_t bytes) const {
    int written = 0;
    return bytes == 0 ||
           (bytes <= INT_MAX && EVP_CipherUpdate(get(), out, &written, in, static_cast<int>(bytes)) == 1);
  }

 private:
  bool init(const EVP_CIPHER* cipher, const uint8_t* key, const uint8_t* iv, Direction direction) const {
    return EVP_CipherInit_ex2(get(), cipher, key, iv, direction == Direction::kEncrypt ? 1 : 0, nullptr) == 1;
  }

  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_{EVP_CIPHER_CTX_new(),
                                                                           EVP_CIPHER_CTX_free};
};

// XTS and CBC, whose directions have different key schedules. OpenSSL refuses an XTS key whose halves are
// equal.
template <auto kCipher>
class BlockMode : public Adapter {
 public:
  wb_status set_key(const KeySetup& setup) {
    return status_of(encryptor_.set_key(kCipher(), setup.key, Direction::kEncrypt) &&
                     decryptor_.set_key(kCipher(), setup.key, Direction::kDecrypt));
  }

  wb_status encrypt(const Message& m) {
    return status_of(encryptor_.start(m.tweak, Direction::kEncrypt) &&
                     encryptor_.update(m.in, m.out, m.bytes));
  }

  // EVP_CipherUpdate would hold CBC's last block back, in case it is padding. Turning padding off instead
  // costs a look-up of that parameter with every IV.
  wb_status decrypt(const Message& m) {
    return status_of(m.bytes <= INT_MAX && decryptor_.start(m.tweak, Direction::kDecrypt) &&
                     EVP_Cipher(decryptor_.get(), m.out, m.in, static_cast<unsigned>(m.bytes)) ==
                         static_cast<int>(m.bytes));
  }

 private:
  Context encryptor_, decryptor_;
};

// OpenSSL's IV has 16 bytes. ChaCha20's 8-byte nonce is the end of it, after a block counter of zero.
template <auto kCipher, size_t kNonceBytes>
class Stream : public Adapter {
 public:
  wb_status set_key(const KeySetup& setup) {
    return status_of(context_.set_key(kCipher(), setup.key, Direction::kEncrypt));
  }

  wb_status encrypt(const Message& m) {
    std::array<uint8_t, 16> iv{};
    std::copy_n(m.tweak, kNonceBytes, iv.end() - kNonceBytes);
    return status_of(context_.start(iv.data(), Direction::kEncrypt) && context_.update(m.in, m.out, m.bytes));
  }

  wb_status decrypt(const Message& m) { return encrypt(m); }

 private:
  Context context_;
};

// One context serves both directions. OpenSSL refuses nonces of more than 128 bytes.
template <auto kCipher>
class Gcm : public Adapter {
 public:
  static size_t output_bytes(size_t bytes) { return bytes + kTagBytes; }

  wb_status set_key(const KeySetup& setup) {
    return status_of(context_.set_key(kCipher(), setup.key, Direction::kEncrypt));
  }

  wb_status encrypt(const Message& m) {
    auto tag = tag_at(m.out + m.bytes);
    return status_of(crypt(m, Direction::kEncrypt) && finish() &&
                     EVP_CIPHER_CTX_get_params(context_.get(), tag.data()) == 1);
  }

  wb_status decrypt(const Message& m) {
    const auto tag = tag_at(const_cast<uint8_t*>(m.in + m.bytes));  // only read
    const bool accepted =
        crypt(m, Direction::kDecrypt) && EVP_CIPHER_CTX_set_params(context_.get(), tag.data()) == 1;
    if (accepted && finish()) return WB_OK;
    std::fill_n(m.out, m.bytes, 0);
    return accepted ? WB_NOT_AUTHENTIC : WB_UNSUPPORTED;
  }

 private:
  static constexpr size_t kTagBytes = 16;

  // EVP_CIPHER_CTX_ctrl would only translate into this.
  static std::array<OSSL_PARAM, 2> tag_at(uint8_t* tag) {
    return {{OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, tag, kTagBytes), OSSL_PARAM_END}};
  }

  bool crypt(const Message& m, Direction direction) {
    return set_nonce_bytes(m.tweak_bytes) && context_.start(m.tweak, direction) &&
           context_.update(m.aad, nullptr, m.aad_bytes) && context_.update(m.in, m.out, m.bytes);
  }

  bool set_nonce_bytes(size_t bytes) {
    if (bytes == nonce_bytes_) return true;
    const bool accepted = bytes <= INT_MAX && EVP_CIPHER_CTX_ctrl(context_.get(), EVP_CTRL_AEAD_SET_IVLEN,
                                                                  static_cast<int>(bytes), nullptr) == 1;
    if (accepted) nonce_bytes_ = bytes;
    return accepted;
  }

  bool finish() {
    int written = 0;
    return EVP_CipherFinal_ex(context_.get(), nullptr, &written) == 1;
  }

  Context context_;
  size_t nonce_bytes_ = 0;
};

}  // namespace wb::openssl
