// Writes or reads JSON with Confluent's client, validating both ways. Records are in base64.
//
//   node json-peer.js URL TOPIC write SCHEMA VALUE   prints a record
//   node json-peer.js URL TOPIC read RECORD...       prints each value on a line
const confluent = require('@confluentinc/schemaregistry');

const [url, topic, action, ...args] = process.argv.slice(2);
const client = new confluent.SchemaRegistryClient({ baseURLs: [url] });

async function write(schema, value) {
  await client.register(`${topic}-value`, { schemaType: 'JSON', schema });
  const serializer = new confluent.JsonSerializer(client, confluent.SerdeType.VALUE, {
    useLatestVersion: true,
    validate: true,
  });
  console.log((await serializer.serialize(topic, JSON.parse(value))).toString('base64'));
}

async function read(...records) {
  const deserializer = new confluent.JsonDeserializer(client, confluent.SerdeType.VALUE, {
    validate: true,
  });
  for (const record of records) {
    console.log(JSON.stringify(await deserializer.deserialize(topic, Buffer.from(record, 'base64'))));
  }
}

({ write, read })[action](...args).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
