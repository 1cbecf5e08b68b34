// What Lua calls in place of the C library: see cmake/lua.cmake.

#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "sim/math/portable.h"

namespace {

/// Lua formats one value at a time, so the conversion is the last character of `format`.
int format_portably(char* buffer, std::size_t size, const char* format, std::va_list arguments) {
  const char conversion = format[std::strlen(format) - 1];
  if (conversion == 'p') return std::snprintf(buffer, size, "?");
  if (std::strchr("aAeEfFgG", conversion) == nullptr) {
    return std::vsnprintf(buffer, size, format, arguments);
  }
  // The sign of a NaN is the CPU's choice.
  const double number = va_arg(arguments, double);
  return std::snprintf(buffer, size, format, std::isnan(number) ? std::abs(number) : number);
}

}  // namespace

extern "C" {

double tickbox_lua_acos(double x) { return tickbox::portable::acos(x); }
double tickbox_lua_asin(double x) { return tickbox::portable::asin(x); }
double tickbox_lua_atan2(double y, double x) { return tickbox::portable::atan2(y, x); }
double tickbox_lua_cos(double x) { return tickbox::portable::cos(x); }
double tickbox_lua_exp(double x) { return tickbox::portable::exp(x); }
double tickbox_lua_log(double x) { return tickbox::portable::log(x); }
double tickbox_lua_log10(double x) { return tickbox::portable::log10(x); }
double tickbox_lua_log2(double x) { return tickbox::portable::log2(x); }
double tickbox_lua_pow(double x, double y) { return tickbox::portable::pow(x, y); }
double tickbox_lua_sin(double x) { return tickbox::portable::sin(x); }
double tickbox_lua_tan(double x) { return tickbox::portable::tan(x); }

int tickbox_lua_snprintf(char* buffer, std::size_t size, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const int length = format_portably(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

/// What a build with _FORTIFY_SOURCE calls.
int tickbox_lua_snprintf_chk(char* buffer, std::size_t size, int /*flag*/, std::size_t /*room*/,
                             const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  const int length = format_portably(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}
}
