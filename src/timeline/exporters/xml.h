#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <utility>

#include <pugixml.hpp>

namespace sav {

/// A whole number, or text made fit for XML by one_line().
struct XmlValue {
  XmlValue(std::string value);
  XmlValue(const char* value) : XmlValue(std::string(value)) {}
  XmlValue(std::integral auto value) : text(std::to_string(value)) {}
  std::string text;
};

using XmlPairs = std::initializer_list<std::pair<const char*, XmlValue>>;

/// Starts a document, with a DOCTYPE line of the root's name if `has_doctype`.
pugi::xml_node add_root(pugi::xml_document& document, const char* name, XmlPairs attributes, bool has_doctype);

pugi::xml_node add_element(pugi::xml_node parent, const char* name, XmlPairs attributes = {});
void add_attributes(pugi::xml_node element, XmlPairs attributes);

/// Adds <name>value</name> for each pair, and returns `parent`.
pugi::xml_node add_fields(pugi::xml_node parent, XmlPairs fields);

/// With at most six decimals, and never with an exponent or as "-0".
std::string decimal_text(double value);

std::string xml_text(const pugi::xml_document& document);

}  // namespace sav
