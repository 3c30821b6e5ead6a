/** constfold changes only `@second`, and dce only `@first`. */
export const TWO_FUNCTIONS = `define i32 @first(i32 %x) {
entry:
  %unused = mul i32 %x, %x
  ret i32 %x
}

define i32 @second(i32 %x) {
entry:
  %five = add i32 2, 3
  %sum = add i32 %x, %five
  ret i32 %sum
}
`;

/** A function that returns `value`, by which a test knows its text again. */
export function returning(value: number): string {
  return `define i32 @mine() {\nentry:\n  ret i32 ${value}\n}\n`;
}
