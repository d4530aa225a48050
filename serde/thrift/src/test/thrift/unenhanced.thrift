// These classes are generated as those of shop.thrift are, and the build does not enhance them.
namespace java unenhanced

struct Label {
  1: optional string text
}

struct Box {
  1: optional Label label
}
