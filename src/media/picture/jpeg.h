#pragma once

#include <string>
#include <string_view>

#include "core/image.h"

namespace sav {

/// The bytes of a JPEG file, at a quality that suits a thumbnail.
std::string to_jpeg(const Image& image);

/// A data: URL that holds the bytes, for a self-contained web page.
std::string data_url(std::string_view media_type, std::string_view bytes);

inline std::string jpeg_data_url(std::string_view jpeg) { return data_url("image/jpeg", jpeg); }

}  // namespace sav
