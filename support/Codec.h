//===- Codec.h - Messages between two of our processes ----------*- C++ -*-===//
//
// A message is a trivially copyable value, a string, a vector, a map, an
// optional, or a struct that lists its fields:
//
//   struct Reply {
//     Status status;
//     std::string message;
//     auto fields() { return std::tie(status, message); }
//   };
//
// A free function `fields(Reply &)` in the struct's namespace serves as well.
// Values are in host byte order, since both ends come from one build. The
// runner links no LLVM, so this file uses none.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_SUPPORT_CODEC_H
#define SPVFLOW_SUPPORT_CODEC_H

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace spvflow {

template <typename T>
auto fields(T &value) -> decltype(value.fields()) {
  return value.fields();
}

namespace codec {

template <typename T>
concept HasFields = requires(T &value) { fields(value); };
template <typename T>
concept Plain =
    std::is_trivially_copyable_v<T> && !HasFields<T> && !std::is_pointer_v<T>;
template <typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <typename T>
concept Map = requires { typename T::mapped_type; };

template <typename T>
void write(std::string &out, const T &value) {
  if constexpr (HasFields<T>) {
    // One list of fields serves both directions, so it is not const.
    std::apply([&](auto &...field) { (codec::write(out, field), ...); },
               fields(const_cast<T &>(value)));
  } else if constexpr (Plain<T>) {
    out.append(reinterpret_cast<const char *>(&value), sizeof value);
  } else if constexpr (Optional<T>) {
    codec::write(out, value.has_value());
    if (value)
      codec::write(out, *value);
  } else {
    codec::write(out, uint64_t{value.size()});
    if constexpr (Map<T>) {
      for (const auto &[key, mapped] : value) {
        codec::write(out, key);
        codec::write(out, mapped);
      }
    } else if constexpr (Plain<typename T::value_type>) {
      out.append(reinterpret_cast<const char *>(value.data()),
                 value.size() * sizeof(typename T::value_type));
    } else {
      for (const auto &element : value)
        codec::write(out, element);
    }
  }
}

inline bool take(std::string_view &in, void *to, size_t size) {
  if (size > in.size())
    return false;
  std::copy_n(in.begin(), size, static_cast<char *>(to));
  in.remove_prefix(size);
  return true;
}

template <typename T>
bool read(std::string_view &in, T &value) {
  if constexpr (HasFields<T>) {
    return std::apply(
        [&](auto &...field) { return (codec::read(in, field) && ...); },
        fields(value));
  } else if constexpr (Plain<T>) {
    return take(in, &value, sizeof value);
  } else if constexpr (Optional<T>) {
    bool isPresent = false;
    value.reset();
    return codec::read(in, isPresent) &&
           (!isPresent || codec::read(in, value.emplace()));
  } else {
    uint64_t size = 0;
    if (!codec::read(in, size) || size > in.size())
      return false;
    if constexpr (Map<T>) {
      value.clear();
      for (typename T::key_type key; size; --size)
        if (!codec::read(in, key) || !codec::read(in, value[key]))
          return false;
      return true;
    } else {
      value.resize(size);
      if constexpr (Plain<typename T::value_type>)
        return take(in, value.data(), size * sizeof(typename T::value_type));
      else
        return std::all_of(value.begin(), value.end(), [&](auto &element) {
          return codec::read(in, element);
        });
    }
  }
}

} // namespace codec

template <typename Message>
std::string encodeMessage(const Message &message) {
  std::string bytes;
  codec::write(bytes, message);
  return bytes;
}

/// Returns false unless `bytes` are exactly one message.
template <typename Message>
bool decodeMessage(std::string_view bytes, Message &message) {
  return codec::read(bytes, message) && bytes.empty();
}

} // namespace spvflow

#endif // SPVFLOW_SUPPORT_CODEC_H
