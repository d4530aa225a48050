// Writes or reads Avro with Confluent's client. A record is {value, header}, both in base64.
//
//   node peer.js URL TOPIC write prefix|header SCHEMA VALUE   prints a record
//   node peer.js URL TOPIC read RECORD...                     prints each value on a line
const confluent = require('@confluentinc/schemaregistry');

const HEADER = '__value_schema_id';
const [url, topic, action, ...args] = process.argv.slice(2);
const client = new confluent.SchemaRegistryClient({ baseURLs: [url] });

async function write(form, schema, value) {
  await client.register(`${topic}-value`, { schemaType: 'AVRO', schema });
  const serializer = new confluent.AvroSerializer(client, confluent.SerdeType.VALUE, {
    useLatestVersion: true,
    schemaIdSerializer:
      form === 'header' ? confluent.HeaderSchemaIdSerializer : confluent.PrefixSchemaIdSerializer,
  });
  const headers = {};
  const bytes = await serializer.serialize(topic, JSON.parse(value), headers);
  const header = headers[HEADER]?.toString('base64');
  console.log(JSON.stringify({ value: bytes.toString('base64'), header }));
}

async function read(...records) {
  const deserializer = new confluent.AvroDeserializer(client, confluent.SerdeType.VALUE, {});
  for (const { value, header } of records.map((record) => JSON.parse(record))) {
    const headers = header ? { [HEADER]: Buffer.from(header, 'base64') } : {};
    const decoded = await deserializer.deserialize(topic, Buffer.from(value, 'base64'), headers);
    console.log(JSON.stringify(decoded));
  }
}

({ write, read })[action](...args).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
