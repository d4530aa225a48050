// The classes in ../generated-sources come from this file:
//   thrift -out ../generated-sources --gen java:generated_annotations=suppress shop.thrift
namespace java shop.thrift

enum State { OTHER = 0, NEW = 1 }

struct Item {
  1: optional string id
  2: optional State state
}

struct Order {
  1: optional string id
  2: optional Item gift
  3: optional list<Item> items
  4: optional map<string, Item> spares
  5: optional list<State> steps
}

struct History {
  1: optional list<Order> orders
}
