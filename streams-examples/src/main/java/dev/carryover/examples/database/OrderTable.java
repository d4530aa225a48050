package dev.carryover.examples.database;

import static java.util.Objects.requireNonNull;

import dev.carryover.CarryoverCodec;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.UnaryOperator;

/** The table as one release sees it. The connection does not commit by itself. */
record OrderTable<T>(Connection database, CarryoverCodec<T> codec) {
  void insert(int id, T order) throws SQLException {
    write("INSERT INTO orders (body, id) VALUES (?, ?)", id, order);
  }

  void update(int id, UnaryOperator<T> change) throws SQLException {
    write("UPDATE orders SET body = ? WHERE id = ?", id, change.apply(lock(id)));
  }

  /** Reads a row, which nobody else can then change until this transaction ends. */
  T lock(int id) throws SQLException {
    try (PreparedStatement select =
        database.prepareStatement("SELECT body FROM orders WHERE id = ? FOR UPDATE")) {
      select.setInt(1, id);
      try (ResultSet row = select.executeQuery()) {
        if (!row.next()) {
          throw new SQLException("There is no order " + id);
        }
        return requireNonNull(codec.decode(row.getBytes(1)));
      }
    }
  }

  private void write(String sql, int id, T order) throws SQLException {
    try (PreparedStatement statement = database.prepareStatement(sql)) {
      statement.setBytes(1, codec.encode(order));
      statement.setInt(2, id);
      statement.executeUpdate();
    }
    database.commit();
  }
}
