// The classes in ../generated-sources come from this file:
//   thrift -out ../generated-sources --gen java:generated_annotations=suppress shop.thrift
namespace java generated

enum State { NEW = 1, PAID = 2 }

typedef i64 Cents

struct Item {
  1: required string sku
}

union Payment {
  1: Cents cash
  2: binary token
}

struct Order {
  1: i32 qty
  3: optional State state
  4: optional list<Item> items
  5: optional Payment payment
  6: optional set<string> labels
  7: optional map<string, double> rates
  8: optional bool gift
  30: optional binary seal
  31: optional list<State> history
  32: optional string note = "none"
}

struct Ticket {
  1: required i32 seat
  2: optional State state = State.NEW
}

struct Shelf {
  1: optional set<Item> items
  2: optional map<Item, i32> counts
  3: optional map<State, Item> samples
  4: optional list<Order> orders
}
