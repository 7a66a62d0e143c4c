#include "timeline/exporters/xml.h"

#include <sstream>

#include <fmt/format.h>

#include "timeline/exporters/one_line.h"

namespace sav {

XmlValue::XmlValue(std::string value) : text(one_line(std::move(value))) {}

pugi::xml_node add_root(pugi::xml_document& document, const char* name, XmlPairs attributes, bool has_doctype) {
  add_attributes(document.append_child(pugi::node_declaration), {{"version", "1.0"}, {"encoding", "UTF-8"}});
  if (has_doctype) document.append_child(pugi::node_doctype).set_value(name);
  return add_element(document, name, attributes);
}

pugi::xml_node add_element(pugi::xml_node parent, const char* name, XmlPairs attributes) {
  const pugi::xml_node element = parent.append_child(name);
  add_attributes(element, attributes);
  return element;
}

void add_attributes(pugi::xml_node element, XmlPairs attributes) {
  for (const auto& [name, value] : attributes) element.append_attribute(name) = value.text.c_str();
}

pugi::xml_node add_fields(pugi::xml_node parent, XmlPairs fields) {
  for (const auto& [name, value] : fields) parent.append_child(name).text() = value.text.c_str();
  return parent;
}

std::string decimal_text(double value) {
  std::string text = fmt::format("{:.6f}", value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string xml_text(const pugi::xml_document& document) {
  std::ostringstream stream;
  document.save(stream, "  ");
  return std::move(stream).str();
}

}  // namespace sav
