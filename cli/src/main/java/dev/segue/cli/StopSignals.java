package dev.segue.cli;

import java.lang.reflect.Proxy;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Turns a signal to the process into a request to stop cleanly. */
interface StopSignals {
  /**
   * SIGINT and SIGTERM. A shutdown hook would not do: the batch under way must commit before the
   * libraries' own hooks close their clients. The JDK supports {@code sun.misc.Signal}, but the
   * compiler warns of any direct use.
   */
  StopSignals OF_PROCESS = StopSignals::handle;

  /** Runs an action, on a thread of its own, for each signal from now on. */
  void onSignal(Runnable action);

  private static void handle(Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(
              StopSignals.class.getClassLoader(),
              new Class<?>[] {handler},
              (self, method, arguments) -> {
                action.run();
                return null;
              });
      for (String name : List.of("INT", "TERM")) {
        signal
            .getMethod("handle", signal, handler)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
      }
    } catch (ReflectiveOperationException e) {
      // With -Xrs, a signal ends the process as a crash would, which loses nothing either.
      LoggerFactory.getLogger(StopSignals.class).debug("Signals cannot be handled", e);
    }
  }
}
