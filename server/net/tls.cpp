#include "server/net/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <new>
#include <system_error>
#include <utility>

#include "server/net/net_error.h"

namespace tickbox {
namespace {

/// The first of OpenSSL's errors on this thread, which is the root cause.
std::string take_openssl_error() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "unknown TLS error";
}

void require_pem(int result, const std::string& path, const std::string& what) {
  if (result == 1) return;
  throw NetError(path + ": cannot be used as " + what + " in PEM form: " + take_openssl_error());
}

}  // namespace

TlsContext::TlsContext(bool is_server)
    : context_(SSL_CTX_new(TLS_method()), SSL_CTX_free), is_server_(is_server) {
  if (!context_) throw NetError("cannot start TLS: " + take_openssl_error());
  SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context_.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context_.get(), SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_session_cache_mode(context_.get(), SSL_SESS_CACHE_OFF);
  // A key with a passphrase is an error, rather than a prompt that nobody will see.
  SSL_CTX_set_default_passwd_cb(context_.get(), [](char*, int, int, void*) { return -1; });
}

TlsContext TlsContext::server(const std::string& certificate_path, const std::string& key_path) {
  TlsContext tls(true);
  SSL_CTX* context = tls.context_.get();
  require_pem(SSL_CTX_use_certificate_chain_file(context, certificate_path.c_str()),
              certificate_path, "a certificate");
  const std::string key = "the unencrypted key of " + certificate_path;
  require_pem(SSL_CTX_use_PrivateKey_file(context, key_path.c_str(), SSL_FILETYPE_PEM), key_path,
              key);
  require_pem(SSL_CTX_check_private_key(context), key_path, key);
  return tls;
}

TlsContext TlsContext::client(const std::string& authority_path) {
  TlsContext tls(false);
  SSL_CTX* context = tls.context_.get();
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  if (authority_path.empty()) {
    SSL_CTX_set_default_verify_paths(context);
  } else {
    require_pem(SSL_CTX_load_verify_file(context, authority_path.c_str()), authority_path,
                "a certificate");
  }
  return tls;
}

TlsContext TlsContext::unverified_client() { return TlsContext(false); }

/// OpenSSL's memory BIOs keep their largest size for life; this one holds nothing.
struct TlsSession::Callbacks {
  static TlsSession& of(BIO* bio) { return *static_cast<TlsSession*>(BIO_get_data(bio)); }

  static int read(BIO* bio, char* to, std::size_t room, std::size_t* size) {
    std::string_view& input = of(bio).input_;
    *size = input.copy(to, room);
    input.remove_prefix(*size);
    BIO_clear_retry_flags(bio);
    if (*size == 0) BIO_set_retry_read(bio);
    return *size > 0 ? 1 : 0;
  }

  static int write(BIO* bio, const char* bytes, std::size_t size, std::size_t* written) {
    of(bio).wire_->append(bytes, size);
    *written = size;
    return 1;
  }

  static BIO_METHOD* make_method() {
    BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "tickbox");
    BIO_meth_set_read_ex(method, read);
    BIO_meth_set_write_ex(method, write);
    BIO_meth_set_ctrl(
        method, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return method;
  }
};

TlsSession::TlsSession(const TlsContext& context, const std::string& host)
    : ssl_(SSL_new(context.context_.get())) {
  static const BIO_METHOD* const kMethod = Callbacks::make_method();
  BIO* bio = ssl_ != nullptr ? BIO_new(kMethod) : nullptr;
  if (bio == nullptr) throw std::bad_alloc();
  BIO_set_data(bio, this);
  BIO_set_init(bio, 1);
  SSL_set_bio(ssl_, bio, bio);
  if (context.is_server_) {
    SSL_set_accept_state(ssl_);
    return;
  }
  SSL_set_connect_state(ssl_);
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_), host.c_str()) != 1) {
    SSL_set1_host(ssl_, host.c_str());
    SSL_set_tlsext_host_name(ssl_, host.c_str());
  }
}

TlsSession::~TlsSession() { SSL_free(ssl_); }

bool TlsSession::receive(std::string_view bytes, std::string& plain, std::string& wire) {
  input_ = bytes;
  wire_ = &wire;
  ERR_clear_error();
  std::array<char, 4096> chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init): written first
  std::size_t size = 0;
  while (SSL_read_ex(ssl_, chunk.data(), chunk.size(), &size) == 1) {
    plain.append(chunk.data(), size);
  }
  input_ = {};
  const int stop = SSL_get_error(ssl_, 0);
  if (stop == SSL_ERROR_WANT_READ) {
    if (!early_.empty()) send(std::exchange(early_, {}), wire);
    return true;
  }
  if (stop != SSL_ERROR_ZERO_RETURN) note_error();
  return false;
}

void TlsSession::send(std::string_view plain, std::string& wire) {
  if (!error_.empty()) return;
  wire_ = &wire;
  if (SSL_is_init_finished(ssl_) == 0) {
    early_ += plain;
    SSL_do_handshake(ssl_);
    return;
  }
  std::size_t written = 0;
  if (SSL_write_ex(ssl_, plain.data(), plain.size(), &written) != 1) note_error();
}

void TlsSession::close(std::string& wire) {
  wire_ = &wire;
  if (error_.empty() && SSL_is_init_finished(ssl_) != 0) SSL_shutdown(ssl_);
}

void TlsSession::note_error() {
  const long verdict = SSL_get_verify_result(ssl_);
  error_ = "TLS: " + take_openssl_error();
  if (verdict != X509_V_OK) error_ += std::string(": ") + X509_verify_cert_error_string(verdict);
}

}  // namespace tickbox
