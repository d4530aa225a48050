/** The Spring Boot recipe of docs/spring.md. */
@NullMarked
package dev.carryover.spring;

import org.jspecify.annotations.NullMarked;
