package dev.segue.spi.step;

import dev.segue.spi.option.Node;
import java.util.List;
import java.util.Optional;

/**
 * A kind of step, found through {@link java.util.ServiceLoader}. It has no code for variables:
 * analysis calls {@link #plan} with placeholders, and tasks call it again whenever a value that the
 * properties refer to changes.
 *
 * @param <P> its properties, described with {@link dev.segue.spi.option.Property}. A component of
 *     the type {@link OtherInput}, under the key {@code with}, gives the step a second input
 */
public abstract class StepDefinition<P extends Record> {
  private final String name;
  private final Class<P> propertiesType;
  private final String meaning;

  /**
   * Names a step.
   *
   * @param name its key in a job file
   * @param meaning what it does, in a sentence for the reference; empty if only Java can write it
   */
  protected StepDefinition(String name, Class<P> propertiesType, String meaning) {
    this.name = name;
    this.propertiesType = propertiesType;
    this.meaning = meaning;
  }

  public final String name() {
    return name;
  }

  public final String meaning() {
    return meaning;
  }

  public final Class<P> propertiesType() {
    return propertiesType;
  }

  /**
   * Whether it keeps something between batches whatever its properties, so that it cannot stand in
   * a child or a loop.
   */
  public boolean keepsState() {
    return false;
  }

  /**
   * Whether it needs every change of its second input, and not only each key's last of a batch. The
   * step that gives those changes is then planned with {@link StepContext#needsEveryVersion}.
   */
  public boolean takesEveryVersion() {
    return false;
  }

  /**
   * The record that the {@code REST} keys of these properties are read as, so that references there
   * can be typed.
   */
  public Optional<Class<?>> restType(Node properties, ClassLoader loader) {
    return Optional.empty();
  }

  /**
   * Whether its state depends on all of these properties, so that no variable but a param may stand
   * in them.
   */
  public boolean takesOnlyParams(Node properties) {
    return false;
  }

  /** The simpler steps that these properties stand for; none if the step is planned as it is. */
  public List<Component> expand(Node properties, StreamType input) {
    return List.of();
  }

  /**
   * Checks the properties against the inputs, and says what the step gives and how it runs. It
   * starts nothing.
   */
  public abstract StepPlan plan(P properties, StepContext context);
}
