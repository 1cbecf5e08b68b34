#pragma once

// Finds its way through JSON text by brackets and quotes alone, many times faster than parsing. On
// text that is not valid it stays in bounds, and the parser then says what is wrong.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace tickbox {

/// Turns comments and trailing commas into spaces, so that all else keeps its place.
void blank_comments_and_trailing_commas(std::string& text);

/// The value at the start of `text`, after any white space. One that never ends runs to the end.
std::string_view first_value(std::string_view text);

/// Whether `text` starts with an object or a list that is closed.
bool closes(std::string_view text);

/// Visits the members of an object, or with empty keys the items of a list. A key is as it was
/// written, in its quotes. Returns whether its commas, colons and brackets were in order.
bool for_each_part(std::string_view container,
                   const std::function<void(std::string_view key, std::string_view value)>& visit);

/// Where the nesting first reaches `depth`.
std::size_t offset_of_depth(std::string_view text, std::size_t depth);

// These extend a path as Field::path does.
void append_key(std::string& path, std::string_view key);
void append_index(std::string& path, std::size_t index);

}  // namespace tickbox
