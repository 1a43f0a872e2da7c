package dev.segue.api;

import java.util.Iterator;

/** Lets a processor that was written for Spark, whose iterators are Scala's, compile unchanged. */
public final class CollectionConverters {
  private CollectionConverters() {}

  /** The same iterator. */
  public static <T> Iterator<T> asScala(Iterator<T> iterator) {
    return iterator;
  }

  /** The same iterator. */
  public static <T> Iterator<T> asJava(Iterator<T> iterator) {
    return iterator;
  }
}
