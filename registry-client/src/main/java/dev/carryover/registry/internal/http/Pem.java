package dev.carryover.registry.internal.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Key stores from PEM text. Java 17 has no reader for it, and Kafka's is not public API. */
final class Pem {
  private Pem() {}

  static KeyStore trustStore(String pem) throws IOException, GeneralSecurityException {
    KeyStore store = emptyStore();
    for (Certificate certificate : certificates(pem)) {
      store.setCertificateEntry("trusted-" + store.size(), certificate);
    }
    return store;
  }

  static KeyStore keyStore(String pem, char[] password)
      throws IOException, GeneralSecurityException {
    Certificate[] chain = certificates(pem).toArray(Certificate[]::new);
    var keys = KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm());
    KeyStore store = emptyStore();
    store.setKeyEntry("client", keys.generatePrivate(privateKey(pem, password)), password, chain);
    return store;
  }

  private static PKCS8EncodedKeySpec privateKey(String pem, char[] password)
      throws IOException, GeneralSecurityException {
    List<byte[]> plain = blocks(pem, "PRIVATE KEY");
    if (!plain.isEmpty()) {
      return new PKCS8EncodedKeySpec(plain.get(0));
    }
    List<byte[]> encrypted = blocks(pem, "ENCRYPTED PRIVATE KEY");
    if (encrypted.isEmpty()) {
      throw new KeyStoreException("the PEM text holds no PKCS #8 private key");
    }
    var info = new EncryptedPrivateKeyInfo(encrypted.get(0));
    // Java 17 names only the scheme. Its parameters print as the algorithm.
    String algorithm =
        info.getAlgName().equals("PBES2") ? info.getAlgParameters().toString() : info.getAlgName();
    Cipher cipher = Cipher.getInstance(algorithm);
    cipher.init(
        Cipher.DECRYPT_MODE,
        SecretKeyFactory.getInstance(algorithm).generateSecret(new PBEKeySpec(password)),
        info.getAlgParameters());
    return info.getKeySpec(cipher);
  }

  private static List<Certificate> certificates(String pem) throws GeneralSecurityException {
    var factory = CertificateFactory.getInstance("X.509");
    List<Certificate> certificates = new ArrayList<>();
    for (byte[] block : blocks(pem, "CERTIFICATE")) {
      certificates.add(factory.generateCertificate(new ByteArrayInputStream(block)));
    }
    if (certificates.isEmpty()) {
      throw new KeyStoreException("the PEM text holds no certificate");
    }
    return certificates;
  }

  private static List<byte[]> blocks(String pem, String label) {
    return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
        .matcher(pem)
        .results()
        .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
        .toList();
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }
}
