// Parses the AsyncAPI document on stdin, and prints its errors or else its channels and messages.
const { Parser, DiagnosticSeverity } = require('@asyncapi/parser');

new Parser().parse(require('fs').readFileSync(0, 'utf8')).then(({ document, diagnostics }) => {
  diagnostics
    .filter((each) => each.severity <= DiagnosticSeverity.Warning)
    .forEach((each) => console.log(`${each.code} at ${each.path.join('/')}: ${each.message}`));
  for (const channel of document?.channels() ?? []) {
    console.log(`${channel.address()}: ${channel.messages().map((each) => each.id()).join(' ')}`);
  }
});
