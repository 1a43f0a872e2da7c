package dev.segue.spark;

import dev.segue.spi.error.SegueException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.io.UncheckedIOException;

/**
 * A value in Java's serial form. It passes through whichever serialiser Spark is set to use, and is
 * only unpacked where it is needed, with the right class loader.
 */
final class Serialized<T extends Serializable> implements Serializable {
  private final byte[] bytes;

  private Serialized(byte[] bytes) {
    this.bytes = bytes;
  }

  static <T extends Serializable> Serialized<T> of(T value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (NotSerializableException e) {
      throw new SegueException(
              "`"
                  + e.getMessage()
                  + "` is not serialisable, so it cannot be sent to Spark's executors.",
              e)
          .withNote("A function may capture only serialisable values.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Serialized<>(bytes.toByteArray());
  }

  @SuppressWarnings("unchecked") // The bytes were written from a T.
  T unpack(ClassLoader loader) {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type)
              throws IOException, ClassNotFoundException {
            try {
              return Class.forName(type.getName(), false, loader);
            } catch (ClassNotFoundException e) {
              return super.resolveClass(type);
            }
          }
        }) {
      return (T) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new SegueException("the class `" + e.getMessage() + "` is missing on the cluster.", e)
          .withNote("Name its jar in `--jars`.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
