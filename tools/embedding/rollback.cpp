// Plays a second of the coins example, rolls back, and checks that it plays the same again.

#include <tickbox/tickbox.h>

#include <iostream>

namespace {

std::string walk_right(tickbox::Simulator& match) {
  std::string events = match.step(R"({"type":"input","player":1,"input":{"move":[1,0]}})");
  while (match.tick() < 60) events += match.step();
  return events + match.snapshot();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: rollback coins.json\n";
    return 2;
  }
  try {
    tickbox::Simulator match = tickbox::Simulator::from_file(argv[1]);
    match.step(R"({"type":"join","player":1,"name":"ann"})");
    match.step(R"({"type":"input","player":1,"input":{"start":true}})");

    const std::string saved = match.save();
    const std::string first = walk_right(match);
    match.restore(saved);
    std::cout << first;
    return walk_right(match) == first ? 0 : 1;
  } catch (const tickbox::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
