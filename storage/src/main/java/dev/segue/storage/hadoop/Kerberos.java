package dev.segue.storage.hadoop;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** Hands a cluster's security settings to Hadoop, which keeps one login for the whole JVM. */
final class Kerberos {
  private Kerberos() {}

  /** Logs in if the settings ask for it. A login that Spark or the application has made stays. */
  static synchronized void logIn(Configuration configuration) throws IOException {
    if (SecurityUtil.getAuthenticationMethod(configuration)
            == UserGroupInformation.AuthenticationMethod.SIMPLE
        || UserGroupInformation.isSecurityEnabled()) {
      return;
    }
    UserGroupInformation.setConfiguration(configuration);
    SecurityUtil.setConfiguration(configuration);
    // Replaces a login without Kerberos, which an earlier store may have caused.
    UserGroupInformation.loginUserFromSubject(null);
  }

  /** What to do about a failure to log in, or nothing for any other. */
  static String adviceOn(String message) {
    if (message.contains("SIMPLE authentication is not enabled")) {
      return "\n  Set `hadoop.security.authentication: kerberos` under `hadoop`, or point HADOOP_CONF_DIR at the cluster's settings.";
    } else if (message.contains("Client cannot authenticate via")
        || message.contains("failure to login")) {
      return "\n  Get a ticket with `kinit`, or name a principal and its keytab in KRB5PRINCIPAL and KRB5KEYTAB.";
    }
    return "";
  }
}
