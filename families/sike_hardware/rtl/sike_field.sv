// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// Two copies of the RAM feed the multiplier and the adder. The microcode sees to it that their
// results never arrive together, and that none is read early.
module sike_field (
    input  logic                   clock,
    input  logic [           17:0] sources,  // of the word that is being issued
    input  logic [           31:0] word,     // the one before it, whose operands have been read
    input  logic                   swaps,
    input  logic [           55:0] chunk,
    output logic [sike::DIGIT-1:0] digit     // of the first operand, as the word chooses
);
  logic [4:0] operation;
  assign operation = word[31:27];

  logic [sike::ELEMENT-1:0] a, b, product, total, result;
  logic product_arrives, total_arrives, writes;
  logic [8:0] product_target, total_target, target;
  sike_ram first (clock, sources[17:9], a, writes, target, result);
  sike_ram second (clock, sources[8:0], b, writes, target, result);
  assign digit = a[word[3:0]*sike::DIGIT+:sike::DIGIT];

  sike_multiplier multiplier (clock, a, b, product);
  sike_delay #(10, sike::MULTIPLIER_STAGES) product_tag (
      clock, {operation == sike::MULTIPLY, word[26:18]}, {product_arrives, product_target});

  // A choice and a chunk of bytes pass through the adder, as a sum with zero.
  logic is_sum, keeps_a, keeps_b, loads;
  assign is_sum = operation == sike::ADD || operation == sike::SUBTRACT;
  assign keeps_a = is_sum || (operation == sike::CHOOSE && !swaps);
  assign keeps_b = is_sum || (operation == sike::CHOOSE && swaps);
  assign loads = operation == sike::LOAD;
  sike_adder adder (
      .clock,
      .subtracts(operation == sike::SUBTRACT),
      .a(keeps_a ? a : loads ? sike::ELEMENT'(chunk) : '0),
      .b(keeps_b ? b : '0),
      .result(total)
  );
  sike_delay #(10, sike::ADDER_STAGES) total_tag (
      clock, {keeps_a || keeps_b || loads, word[26:18]}, {total_arrives, total_target});

  assign writes = product_arrives || total_arrives;
  assign {target, result} = product_arrives ? {product_target, product} : {total_target, total};

  logic unused;
  assign unused = &word[17:4];
endmodule
