// A few lines of C++ that make a large module. BENCH_WIDE adds a second set of instantiations.
#include <regex>
#include <string>

template <class Char> static long count(const Char *text, const Char *pattern) {
  std::basic_string<Char> line(text);
  std::basic_regex<Char> word(pattern);
  using Matches = std::regex_iterator<typename std::basic_string<Char>::const_iterator>;
  return std::distance(Matches(line.cbegin(), line.cend(), word), Matches());
}

extern "C" long bench_entry(const char *text, const wchar_t *wide) {
#ifdef BENCH_WIDE
  return count(text, text + 1) + count(wide, wide + 1);
#else
  return count(text, text + 1);
#endif
}
