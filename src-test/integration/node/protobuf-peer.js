// Writes or reads Protobuf with Confluent's client. A record is {value, header}, both in base64.
//
//   node protobuf-peer.js URL TOPIC write prefix|header VALUE   prints a record of shop.Batch.Order
//   node protobuf-peer.js URL TOPIC read RECORD...              prints each value on a line
const confluent = require('@confluentinc/schemaregistry');
const buf = require('@bufbuild/protobuf');
const wkt = require('@bufbuild/protobuf/wkt');

const HEADER = '__value_schema_id';
const [url, topic, action, ...args] = process.argv.slice(2);
const client = new confluent.SchemaRegistryClient({ baseURLs: [url] });

const field = (name, number, type, typeName, label = 'OPTIONAL') => ({
  name, jsonName: name, number, type: `TYPE_${type}`, label: `LABEL_${label}`, ...(typeName && { typeName }),
});

// An import, and a nested message in the second of a file, so that references and indexes matter.
const FILES = [
  {
    name: 'shop/item.proto', package: 'shop', syntax: 'proto3',
    messageType: [{ name: 'Item', field: [field('sku', 1, 'STRING'), field('price', 2, 'DOUBLE')] }],
  },
  {
    name: 'shop/batch.proto', package: 'shop', syntax: 'proto3', dependency: ['shop/item.proto'],
    messageType: [
      { name: 'First' },
      {
        name: 'Batch',
        nestedType: [{
          name: 'Order',
          field: [
            field('id', 1, 'SINT64'),
            field('coupon', 2, 'STRING'),
            field('status', 3, 'STRING'),
            field('items', 4, 'MESSAGE', '.shop.Item', 'REPEATED'),
          ],
        }],
      },
    ],
  },
];

async function write(form, value) {
  const files = buf.createFileRegistry(buf.fromJson(wkt.FileDescriptorSetSchema, { file: FILES }));
  const serializer = new confluent.ProtobufSerializer(client, confluent.SerdeType.VALUE, {
    autoRegisterSchemas: true,
    registry: buf.createMutableRegistry(files),
    schemaIdSerializer:
      form === 'header' ? confluent.HeaderSchemaIdSerializer : confluent.PrefixSchemaIdSerializer,
  });
  const headers = {};
  const message = buf.fromJsonString(files.getMessage('shop.Batch.Order'), value);
  const bytes = await serializer.serialize(topic, message, headers);
  const header = headers[HEADER]?.toString('base64');
  console.log(JSON.stringify({ value: bytes.toString('base64'), header }));
}

// The reader has only the registry to go on, so a field shows only if the schema declares it.
async function read(...records) {
  const deserializer = new confluent.ProtobufDeserializer(client, confluent.SerdeType.VALUE, {});
  const plain = (key, value) =>
    key.startsWith('$') ? undefined : typeof value === 'bigint' ? Number(value) : value;
  for (const { value, header } of records.map((record) => JSON.parse(record))) {
    const headers = header ? { [HEADER]: Buffer.from(header, 'base64') } : {};
    const decoded = await deserializer.deserialize(topic, Buffer.from(value, 'base64'), headers);
    console.log(JSON.stringify(decoded, plain));
  }
}

({ write, read })[action](...args).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
