#pragma once

#include <string_view>

namespace tickbox::cli {

// The build makes these from protocol/schema, tools/lua and tools/cli/starter.
extern const std::string_view kGameSchema;
extern const std::string_view kScenarioSchema;
extern const std::string_view kLuaDefinitions;
extern const std::string_view kLuaSettings;  // for lua-language-server
extern const std::string_view kStarterGame;
extern const std::string_view kStarterScenario;  // "@GAME@" stands for the game's file

}  // namespace tickbox::cli
