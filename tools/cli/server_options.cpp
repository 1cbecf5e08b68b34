#include "tools/cli/server_options.h"

#include <sys/resource.h>

#include <csignal>

#include "protocol/json/files.h"
#include "protocol/json/text.h"
#include "protocol/json/writer.h"
#include "tools/cli/output.h"

namespace tickbox::cli {

void SecretOption::declare(Options& options, const std::string& name, const std::string& help) {
  name_ = name;
  options.text(name, text_, help).shown_as("SECRET");
  options.text(name + "-file", path_, "The same, read from a file").shown_as("FILE");
}

std::string SecretOption::read() const {
  constexpr std::size_t kMaxSecretBytes = 4096;
  constexpr std::string_view kSpace = " \t\r\n";
  if (path_.empty()) return text_;
  if (!text_.empty()) throw InputError("give " + name_ + " or " + name_ + "-file, not both");
  try {
    std::string secret = decode_text(read_file(path_, kMaxSecretBytes));
    secret.erase(secret.find_last_not_of(kSpace) + 1);
    secret.erase(0, secret.find_first_not_of(kSpace));
    if (secret.empty()) throw InputError("is empty, and " + name_ + "-file needs a secret");
    return secret;
  } catch (const InputError& error) {
    throw error.in(path_);
  }
}

void print_listening(const Address& address) {
  std::string line;
  JsonWriter json(line);
  json.begin_line("listening").field("host", address.host).field("port", address.port).end_line();
  print(line);
}

void prepare_for_sockets() {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace tickbox::cli
