// Encodes the messages of onnx.proto (https://github.com/onnx/onnx/blob/main/onnx/onnx.proto) field by field.
// Generated message classes would turn each of a tree ensemble's integers into a BigInt, which is far slower.

import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

/** An encoded message. */
export type Message = Uint8Array;

/** Old enough for onnxruntime 1.14 to load. */
const IR_VERSION = 8;
const OPSETS = { '': 15, 'ai.onnx.ml': 1 };

const ELEMENT_TYPE = { float: 1, int64: 7, double: 11 };
const ATTRIBUTE_TYPE = { float: 1, int: 2, string: 3, floats: 6, ints: 7, strings: 8 };

export type ElementType = keyof typeof ELEMENT_TYPE;

type Field = [field: number, value: number | string | Uint8Array];

/** Numbers are written as varints, and everything else with its length. */
function message(...fields: Field[]): Message {
  const writer = new BinaryWriter();
  for (const [field, value] of fields) {
    if (typeof value === 'number') writer.tag(field, WireType.Varint).int64(value);
    else
      writer
        .tag(field, WireType.LengthDelimited)
        .bytes(typeof value === 'string' ? Buffer.from(value) : value);
  }
  return writer.finish();
}

const repeated = (field: number, values: Field[1][]): Field[] => values.map((value) => [field, value]);
const bytesOf = (array: ArrayBufferView): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

/** `value` is the attribute's value field, already encoded. */
export function encodedAttribute(
  name: string,
  type: keyof typeof ATTRIBUTE_TYPE,
  value: Uint8Array,
): Message {
  return Buffer.concat([message([1, name], [20, ATTRIBUTE_TYPE[type]]), value]);
}

export const attribute = {
  int: (name: string, value: number): Message => encodedAttribute(name, 'int', message([3, value])),
  string: (name: string, value: string): Message => encodedAttribute(name, 'string', message([4, value])),
  floats: (name: string, values: ArrayLike<number>): Message =>
    encodedAttribute(name, 'floats', message([7, bytesOf(new Float32Array(values))])),
  ints: (name: string, values: ArrayLike<number>): Message =>
    encodedAttribute(name, 'ints', message(...repeated(8, Array.from(values)))),
  /** From varints that are already packed. */
  packedInts: (name: string, varints: Uint8Array): Message =>
    encodedAttribute(name, 'ints', message([8, varints])),
};

/** One operator. Those of `ai.onnx.ml` are named with their domain, as in `ai.onnx.ml.Scaler`. */
export function node(
  operator: string,
  inputs: string[],
  outputs: string[],
  attributes: Message[] = [],
): Message {
  const dot = operator.lastIndexOf('.');
  return message(
    ...repeated(1, inputs),
    ...repeated(2, outputs),
    [3, outputs[0]],
    [4, operator.slice(dot + 1)],
    ...repeated(5, attributes),
    [7, operator.slice(0, Math.max(dot, 0))],
  );
}

/** A constant tensor. Its type follows the array's. */
export function initializer(
  name: string,
  dimensions: number[],
  values: Float32Array | Float64Array | BigInt64Array,
): Message {
  const type = values instanceof Float32Array ? 'float' : values instanceof Float64Array ? 'double' : 'int64';
  return message(...repeated(1, dimensions), [2, ELEMENT_TYPE[type]], [8, name], [9, bytesOf(values)]);
}

/** An input or output of a graph. A dimension given as text, such as 'rows', can have any size. */
export function tensorInfo(name: string, type: ElementType, dimensions: (number | string)[]): Message {
  const shape = message(
    ...repeated(
      1,
      dimensions.map((size) => message([typeof size === 'number' ? 1 : 2, size])),
    ),
  );
  return message([1, name], [2, message([1, message([1, ELEMENT_TYPE[type]], [2, shape])])]);
}

export interface Graph {
  name: string;
  inputs: Message[];
  outputs: Message[];
  /** Each after the nodes whose outputs it reads. */
  nodes: Message[];
  initializers?: Message[];
  metadata?: Record<string, string>;
}

/** The bytes of a .onnx file. */
export function encodeModel({
  name,
  inputs,
  outputs,
  nodes,
  initializers = [],
  metadata = {},
}: Graph): Uint8Array {
  const graph = message(
    ...repeated(1, nodes),
    [2, name],
    ...repeated(5, initializers),
    ...repeated(11, inputs),
    ...repeated(12, outputs),
  );
  const pairs = (entries: Record<string, string | number>): Message[] =>
    Object.entries(entries).map(([key, value]) => message([1, key], [2, value]));
  return message(
    [1, IR_VERSION],
    [2, 'rangecast'],
    [7, graph],
    ...repeated(8, pairs(OPSETS)),
    ...repeated(14, pairs(metadata)),
  );
}
