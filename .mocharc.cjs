// Mocha adds the files on its command line to `spec`, so `spec` is set only when there are none.
const namesFiles = process.argv.slice(2).some((word) => /^(\.\/)?(test|examples)(\/|$)|\.js$/.test(word));

module.exports = {
  ...(!namesFiles && { spec: ['{test,examples}/**/*.test.js'] }),
  extension: ['.test.js'],
  recursive: true,
  require: ['./test/support/run.js'],
  timeout: 120_000,
  slow: 5_000,
  exit: true,
  'fail-zero': true,
  'forbid-only': Boolean(process.env.CI),
};
