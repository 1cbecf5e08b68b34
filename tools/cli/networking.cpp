#include "tools/cli/networking.h"

#include <sys/resource.h>

#include <csignal>

#include "protocol/json/writer.h"
#include "tools/cli/output.h"

namespace tickbox::cli {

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
