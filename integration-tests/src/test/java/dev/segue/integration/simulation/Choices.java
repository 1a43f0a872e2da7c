package dev.segue.integration.simulation;

import java.util.Random;

/** Random choices. */
final class Choices {
  private Choices() {}

  @SafeVarargs
  static <T> T oneOf(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
