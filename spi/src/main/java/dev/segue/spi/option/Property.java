package dev.segue.spi.option;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a component of a properties record. The job file, its JSON Schema and the reference
 * pages all come from this. A component is required unless it is nullable, an Optional, or has a
 * default.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Property {
  /** What it means, in a sentence for the reference. */
  String value();

  /** Its key, if that is not the component's name. */
  String key() default "";

  /**
   * Its default, as a job file would spell it; {@code []} or <code>{}</code> for an empty list or
   * map.
   */
  String orElse() default "";

  /** Whether its value must never be shown. */
  boolean secret() default false;

  /**
   * Whether it decides a step's columns or the layout of its state, so that only a param may set
   * it.
   */
  boolean fixed() default false;

  /** How it takes its value from the enclosing map. */
  Shape shape() default Shape.KEY;

  /** How a component takes its value from the enclosing map. */
  enum Shape {
    /** From its key. */
    KEY,
    /** From its key, or from the whole value if that is not a map, as in {@code filter: a > 1}. */
    SHORTHAND,
    /**
     * It is the whole value, as in {@code rename: {ts: time}}. Its record has no other component.
     */
    WHOLE,
    /** It is a record whose keys stand among the enclosing ones. */
    INLINE,
    /** It is a {@code Node.Entries} of all the keys that no other component takes. */
    REST
  }
}
