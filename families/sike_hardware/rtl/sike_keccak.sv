// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// Keccak-f[1600], a round in each cycle, with access to single bytes of the first 136.
module sike_keccak (
    input  logic        clock,
    input  logic        clears,
    input  logic        permutes,  // for 24 cycles in a row
    input  logic [ 7:0] position,
    input  logic [ 7:0] absorbed,  // is added there; zero in a cycle that absorbs nothing
    output logic [ 7:0] squeezed,
    output logic [55:0] chunk      // the first seven bytes
);
  function automatic logic [63:0] rotated(input logic [63:0] lane, input int by);
    rotated = lane << by | lane >> (64 - by) % 64;
  endfunction

  function automatic int offset(input int x, input int y);
    int u, v, turned;
    u = 1;
    v = 0;
    offset = 0;
    for (int t = 0; t < 24; t++) begin
      if (u == x && v == y) offset = (t + 1) * (t + 2) / 2 % 64;
      turned = (2 * u + 3 * v) % 5;
      u = v;
      v = turned;
    end
  endfunction

  logic [1599:0] state, moved, mixed;
  logic [319:0] parities;
  for (genvar x = 0; x < 5; x++) begin : columns
    assign parities[64*x+:64] = state[64*x+:64] ^ state[64*(x+5)+:64] ^ state[64*(x+10)+:64]
        ^ state[64*(x+15)+:64] ^ state[64*(x+20)+:64];
    for (genvar y = 0; y < 5; y++) begin : rows
      localparam int BY = offset(x, y);
      assign moved[64*(y+5*((2*x+3*y)%5))+:64] = rotated(
          state[64*(x+5*y)+:64] ^ parities[64*((x+4)%5)+:64] ^ rotated(parities[64*((x+1)%5)+:64], 1), BY);
      assign mixed[64*(x+5*y)+:64] = moved[64*(x+5*y)+:64]
          ^ (~moved[64*((x+1)%5+5*y)+:64] & moved[64*((x+2)%5+5*y)+:64]);
    end
  end

  // FIPS 202's shift register gives the round constants, seven bits at a time.
  logic [7:0] register, stepped;
  logic [63:0] constant;
  always_comb begin
    {stepped, constant} = {register, 64'b0};
    for (int k = 0; k < 7; k++) begin
      constant[(1<<k)-1] = stepped[0];
      stepped = stepped << 1 ^ (stepped[7] ? 8'h71 : 8'h00);
    end
  end

  logic [1599:0] added;
  always_comb begin
    added = '0;
    for (int k = 0; k < 136; k++) added[8*k+:8] = position == 8'(k) ? absorbed : 8'b0;
  end

  always_ff @(posedge clock) begin
    register <= permutes ? stepped : 8'd1;
    state <= clears ? '0 : permutes ? mixed ^ 1600'(constant) : state ^ added;
  end
  assign squeezed = state[8*position+:8];
  assign chunk = state[55:0];
endmodule
