#include "analysis/transcription/languages.h"

#include <algorithm>
#include <vector>

#include "core/fail.h"
#include "core/text.h"

namespace sav {
namespace {

/// Each has Whisper's code, its English name, and any other names or codes in common use.
constexpr std::string_view kLanguages =
    "af/Afrikaans,am/Amharic,ar/Arabic,as/Assamese,az/Azerbaijani,ba/Bashkir,be/Belarusian,bg/Bulgarian,bn/Bengali,"
    "bo/Tibetan,br/Breton,bs/Bosnian,ca/Catalan,cs/Czech,cy/Welsh,da/Danish,de/German,el/Greek,en/English,es/Spanish,"
    "et/Estonian,eu/Basque,fa/Persian/Farsi,fi/Finnish,fo/Faroese,fr/French,gl/Galician,gu/Gujarati,ha/Hausa,"
    "haw/Hawaiian,he/Hebrew,hi/Hindi,hr/Croatian,ht/Haitian Creole,hu/Hungarian,hy/Armenian,id/Indonesian,"
    "is/Icelandic,it/Italian,ja/Japanese,jw/Javanese/jv,ka/Georgian,kk/Kazakh,km/Khmer,kn/Kannada,ko/Korean,la/Latin,"
    "lb/Luxembourgish,ln/Lingala,lo/Lao,lt/Lithuanian,lv/Latvian,mg/Malagasy,mi/Maori,mk/Macedonian,ml/Malayalam,"
    "mn/Mongolian,mr/Marathi,ms/Malay,mt/Maltese,my/Burmese/Myanmar,ne/Nepali,nl/Dutch/Flemish,nn/Nynorsk,"
    "no/Norwegian/nb,oc/Occitan,pa/Punjabi,pl/Polish,ps/Pashto,pt/Portuguese,ro/Romanian,ru/Russian,sa/Sanskrit,"
    "sd/Sindhi,si/Sinhala,sk/Slovak,sl/Slovenian,sn/Shona,so/Somali,sq/Albanian,sr/Serbian,su/Sundanese,sv/Swedish,"
    "sw/Swahili,ta/Tamil,te/Telugu,tg/Tajik,th/Thai,tk/Turkmen,tl/Tagalog/Filipino/fil,tr/Turkish,tt/Tatar,"
    "uk/Ukrainian,ur/Urdu,uz/Uzbek,vi/Vietnamese,yi/Yiddish,yo/Yoruba,yue/Cantonese,zh/Chinese/Mandarin";

/// Empty if no language goes by `name`.
std::vector<std::string_view> names_of_language(std::string_view name) {
  for (const std::string_view language : split(kLanguages, ',')) {
    std::vector<std::string_view> names = split(language, '/');
    if (std::ranges::count(names, to_lower(name), to_lower) > 0) return names;
  }
  return {};
}

}  // namespace

std::string language_code(std::string_view code_or_name) {
  if (code_or_name.empty() || to_lower(code_or_name) == "auto") return {};
  const std::vector<std::string_view> names =
      names_of_language(code_or_name.substr(0, code_or_name.find_first_of("-_")));
  if (names.empty()) {
    fail(
        "`narration.language` {} is not one that Whisper knows; write a code such as en, de or ja, or a name in "
        "English",
        code_or_name);
  }
  return std::string(names[0]);
}

std::string language_name(std::string_view code) {
  const std::vector<std::string_view> names = names_of_language(code);
  return std::string(names.empty() ? code : names[1]);
}

}  // namespace sav
