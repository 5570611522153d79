/** Elements of the plain arrays in kernel memory, by index. */
export class Floats {
  @inline static get(array: usize, index: i32): f32 {
    return load<f32>(array + ((<usize>index) << 2));
  }

  @inline static set(array: usize, index: i32, value: f32): void {
    store<f32>(array + ((<usize>index) << 2), value);
  }
}

export class Ints {
  @inline static get(array: usize, index: i32): i32 {
    return load<i32>(array + ((<usize>index) << 2));
  }

  @inline static set(array: usize, index: i32, value: i32): void {
    store<i32>(array + ((<usize>index) << 2), value);
  }
}
