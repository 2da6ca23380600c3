// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// Elements, with one read and one write in each cycle. It starts with the microcode's constants.
module sike_ram (
    input  logic                     clock,
    input  logic [              8:0] read_address,
    output logic [sike::ELEMENT-1:0] read_data,
    input  logic                     writes,
    input  logic [              8:0] write_address,
    input  logic [sike::ELEMENT-1:0] write_data
);
  // The microcode never reads an element in the cycle in which it is written.
  (* no_rw_check *) logic [sike::ELEMENT-1:0] elements[512];
  initial $readmemh(`DATA_FILE("sike_elements.mem"), elements);

  always_ff @(posedge clock) begin
    read_data <= elements[read_address];
    if (writes) elements[write_address] <= write_data;
  end
endmodule
