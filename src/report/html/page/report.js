// Unpacks the report that the page carries; ../packed.h describes that form.
//
// Every member is there afterwards. An unknown number is NaN, which arithmetic passes on, an
// unknown text is empty, and a missing record is null.

/** @type {Record<string, number | string | boolean>} */
const UNKNOWN_VALUES = { number: NaN, text: "", flag: false };

/**
 * @param {Field[][]} records
 * @param {PackedType} type
 * @param {any} value
 * @returns {any}
 */
function unpack(records, type, value) {
  const missing = value === null || value === undefined;

  if (typeof type === "string") return missing ? UNKNOWN_VALUES[type] : value;
  if (Array.isArray(type)) {
    return missing ? [] : value.map((/** @type {any} */ item) => unpack(records, type[0], item));
  }
  if (missing) return null;

  /** @type {AnyRecord} */
  const record = { fields: records[type] };
  record.fields.forEach((field, index) => {
    record[field.key] = unpack(records, field.type, value[index]);
  });
  return record;
}

/** @returns {TallyReport} */
function readReport() {
  const packed = JSON.parse(byId("report").textContent || "");
  const records = packed.records.map((/** @type {[string, PackedType, string][]} */ fields) =>
    fields.map(([key, type, meaning]) => ({ key, type, meaning })));

  return unpack(records, 0, packed.value);
}

/**
 * @param {Described} record
 * @param {string} key
 */
function meaningOf(record, key) {
  const field = record.fields.find(each => each.key === key);

  return field ? field.meaning : "";
}
