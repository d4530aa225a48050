namespace java shop

enum Status { NEW = 1, PAID = 2 }

struct Card { 1: required string last4 }

struct Cash {}

union Payment { 1: Card card, 2: Cash cash }

union Contact { 1: string email, 2: i64 phone }

struct Order {
  1: required string order_id
  2: optional Status status = Status.PAID
  3: optional set<binary> tokens = []
  4: optional Payment payment
  5: optional Contact contact
  6: optional map<i16, list<double>> weights = {1: [0.5]}
}
