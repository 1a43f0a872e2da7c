package dev.segue.storage.hadoop;

import dev.segue.storage.Storage;
import dev.segue.storage.StorageUnavailableException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import org.apache.hadoop.ipc.RemoteException;

/** Translates Hadoop's exceptions to those that {@link Storage} specifies. */
final class HadoopFailures {
  /** By name, since some belong to the optional AWS client, and some arrive as a server's text. */
  private static final Set<String> PASSING =
      Set.of(
          "AWSApiCallTimeoutException",
          "AWSNoResponseException",
          "AWSServiceThrottledException",
          "AWSStatus500Exception",
          "BlockMissingException",
          "ConnectTimeoutException",
          "HttpChannelEOFException",
          "NoHttpResponseException",
          "RetriableException",
          "SafeModeException",
          "StandbyException");

  private HadoopFailures() {}

  static IOException translate(String root, String path, Exception failure) {
    Exception plain =
        failure instanceof RemoteException remote ? remote.unwrapRemoteException() : failure;
    if (plain instanceof NoSuchFileException
        || plain instanceof FileAlreadyExistsException
        || plain instanceof StorageUnavailableException) {
      return (IOException) plain;
    } else if (plain instanceof FileNotFoundException) {
      return caused(new NoSuchFileException(path), plain);
    } else if (plain instanceof org.apache.hadoop.fs.FileAlreadyExistsException) {
      return caused(new FileAlreadyExistsException(path), plain);
    }
    for (Throwable cause = plain; cause != null; cause = cause.getCause()) {
      if (mayPass(cause)) {
        return new StorageUnavailableException(
            "`" + root + "` does not answer: " + firstLine(cause), plain);
      }
    }
    return plain instanceof EOFException end
        ? end
        : new IOException(
            path + ": " + firstLine(plain) + Kerberos.adviceOn(String.valueOf(plain.getMessage())),
            plain);
  }

  /**
   * Whether S3 answered 409, since another request on the same object was under way. S3A takes that
   * for a bad request.
   */
  static boolean isConflict(Throwable failure) {
    return failure.getClass().getSimpleName().equals("AWSBadRequestException")
        && String.valueOf(failure.getMessage()).contains("Status Code: 409");
  }

  private static boolean mayPass(Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    return cause instanceof SocketException
        || cause instanceof SocketTimeoutException
        || cause instanceof UnknownHostException
        || isConflict(cause)
        || PASSING.contains(cause.getClass().getSimpleName())
        // The HDFS client has no exception classes for these failures, so match their messages.
        || message.startsWith("End of File Exception between")
        || message.startsWith("All datanodes ")
        || message.contains("could only be written to");
  }

  private static String firstLine(Throwable failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }

  private static IOException caused(IOException failure, Throwable cause) {
    failure.initCause(cause);
    return failure;
  }
}
