package dev.segue.spi.connector;

/** The threads that a stage has no task for. */
public interface SpareThreads {
  SpareThreads NONE =
      new SpareThreads() {
        @Override
        public boolean isAnySpare() {
          return false;
        }

        @Override
        public boolean tryStart(Runnable work) {
          return false;
        }
      };

  /** Whether it is worth preparing work for one. Another task may still take it first. */
  boolean isAnySpare();

  /** Starts some work at once on another thread, unless none is spare. The work must not throw. */
  boolean tryStart(Runnable work);
}
