# A bare GPU node may lack any of these libraries; the tokenizer that needs it is then left out.
set(need "")
if(SAV_WITH_MEDIA)
  set(need REQUIRED)
  find_package(PkgConfig REQUIRED)
endif()
if(PKG_CONFIG_FOUND)
  pkg_check_modules(SAV_PCRE2 ${need} IMPORTED_TARGET GLOBAL libpcre2-8>=10.40)
  pkg_check_modules(SAV_SENTENCEPIECE ${need} IMPORTED_TARGET GLOBAL sentencepiece)
endif()

sav_add_part(tokenizers
  SOURCES
    byte_spelling.cpp
    special_tokens.cpp
    tokenizer.cpp
  USES core)

if(TARGET PkgConfig::SAV_PCRE2)
  target_sources(sav_tokenizers PRIVATE bpe.cpp byte_level_tokenizer.cpp split_pattern.cpp)
  target_link_libraries(sav_tokenizers PRIVATE PkgConfig::SAV_PCRE2)
  target_compile_definitions(sav_tokenizers PRIVATE SAV_HAVE_PCRE2)
endif()
if(TARGET PkgConfig::SAV_PCRE2 AND TARGET PkgConfig::SAV_ICU)
  target_sources(sav_tokenizers PRIVATE clip_tokenizer.cpp)
  target_link_libraries(sav_tokenizers PRIVATE PkgConfig::SAV_ICU)
  set_property(SOURCE tokenizer.cpp PROPERTY COMPILE_DEFINITIONS SAV_HAVE_CLIP_TOKENIZER)
endif()
if(TARGET PkgConfig::SAV_SENTENCEPIECE)
  target_sources(sav_tokenizers PRIVATE sentencepiece_tokenizer.cpp)
  target_link_libraries(sav_tokenizers PRIVATE PkgConfig::SAV_SENTENCEPIECE)
  target_compile_definitions(sav_tokenizers PRIVATE SAV_HAVE_SENTENCEPIECE)
endif()
