; *** IR Dump Before fold-constants ***
define i32 @transfer(ptr noundef %from, ptr noundef %to, i32 noundef %amount) {
entry:
  %fee = mul i32 2, 3
  %cost = add i32 %amount, %fee
  %had = load i32, ptr %from
  %left = sub i32 %had, %cost
  store i32 %left, ptr %from
  %held = load i32, ptr %to
  %sum = add i32 %held, %amount
  store i32 %sum, ptr %to
  br label %done

done:
  %balance = load i32, ptr %from
  ret i32 %balance
}

; *** IR Dump After fold-constants ***
define i32 @transfer(ptr noundef %from, ptr noundef %to, i32 noundef %amount) {
entry:
  %fee = mul i32 2, 3
  %cost = add i32 %amount, 6
  %had = load i32, ptr %from
  %left = sub i32 %had, %cost
  store i32 %left, ptr %from
  %held = load i32, ptr %to
  %sum = add i32 %held, %amount
  store i32 %sum, ptr %to
  br label %done

done:
  %balance = load i32, ptr %from
  ret i32 %balance
}

; *** IR Dump After join-blocks ***
define i32 @transfer(ptr noundef %from, ptr noundef %to, i32 noundef %amount) {
entry:
  %fee = mul i32 2, 3
  %cost = add i32 %amount, 6
  %had = load i32, ptr %from
  %left = sub i32 %had, %cost
  store i32 %left, ptr %from
  %held = load i32, ptr %to
  %sum = add i32 %held, %amount
  store i32 %sum, ptr %to
  %balance = load i32, ptr %from
  ret i32 %balance
}

; *** IR Dump After forward-stores ***
define i32 @transfer(ptr noundef %from, ptr noundef %to, i32 noundef %amount) {
entry:
  %fee = mul i32 2, 3
  %cost = add i32 %amount, 6
  %had = load i32, ptr %from
  %left = sub i32 %had, %cost
  store i32 %left, ptr %from
  %held = load i32, ptr %to
  %sum = add i32 %held, %amount
  store i32 %sum, ptr %to
  %balance = load i32, ptr %from
  ret i32 %left
}

; *** IR Dump After sweep ***
define i32 @transfer(ptr noundef %from, ptr noundef %to, i32 noundef %amount) {
entry:
  %cost = add i32 %amount, 6
  %had = load i32, ptr %from
  %left = sub i32 %had, %cost
  store i32 %left, ptr %from
  %held = load i32, ptr %to
  %sum = add i32 %held, %amount
  store i32 %sum, ptr %to
  ret i32 %left
}
