--- Register pressure beside the lines, and the jump to its peak.
local follow = require('nir-analyzer.follow')
local server = require('nir-analyzer.server')

local M = {}

---@alias nir.PressureStyle 'off'|'text'|'signs'

local namespace = vim.api.nvim_create_namespace('nir-analyzer.pressure')
local BARS = { '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█' }

--- What ends the display, by buffer.
---@type table<integer, fun()>
local stops = {}

--- The names of the two kinds of register, and the forms of a mark and of the peak.
---@param pressure nir.Pressure
---@return { vector: string, scalar: string, mark: string, peak: string }
local function units(pressure)
  if pressure.figures.gprs then
    return { vector = 'GPR', scalar = '', mark = '%s %3d', peak = 'Peak: %d GPRs' }
  elseif pressure.figures.divergentComponents then
    local peak = 'Peak: %d divergent and %d uniform components'
    return { vector = 'divergent', scalar = 'uniform', mark = '%s %3dd %3du', peak = peak }
  end
  return { vector = 'VGPR', scalar = 'SGPR', mark = '%s %3dv %3ds', peak = 'Peak: %d VGPRs, %d SGPRs' }
end

---@param style nir.PressureStyle
---@param at nir.LinePressure
---@param pressure nir.Pressure
---@return vim.api.keyset.set_extmark
local function mark(style, at, pressure)
  local peak = assert(pressure.peak)
  local group = at.line == peak.line and 'NirPressurePeak' or 'NirPressure'
  local level = math.ceil(#BARS * at.vgprs / math.max(peak.vgprs, 1))
  local bar = BARS[math.min(math.max(level, 1), #BARS)]
  if style == 'signs' then
    return { sign_text = bar, sign_hl_group = group, priority = 5 }
  end
  local text = units(pressure).mark:format(bar, at.vgprs, at.sgprs)
  return { virt_text = { { text, group } }, virt_text_pos = 'right_align' }
end

--- Shows the pressure of the shader under the cursor, from now on.
---@param buffer integer
---@param style nir.PressureStyle
function M.display(buffer, style)
  if stops[buffer] then
    stops[buffer]()
    stops[buffer] = nil
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  if style == 'off' then
    return
  end
  stops[buffer] = follow.start(buffer, {
    method = 'pressure',
    ---@param pressure nir.Pressure?
    show = function(pressure)
      vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
      if pressure and pressure.peak then
        for _, at in ipairs(pressure.lines) do
          vim.api.nvim_buf_set_extmark(buffer, namespace, at.line, 0, mark(style, at, pressure))
        end
      end
    end,
  })
end

---@param held { vgprs: integer, sgprs: integer }
---@param pressure nir.Pressure
---@return string
local function registers(held, pressure)
  local kinds = units(pressure)
  local sizes = held.vgprs > 0 and { held.vgprs .. ' ' .. kinds.vector } or {}
  if held.sgprs > 0 then
    table.insert(sizes, held.sgprs .. ' ' .. kinds.scalar)
  end
  return table.concat(sizes, ' + ')
end

---@param pressure nir.Pressure
---@return vim.quickfix.entry[]
local function source_lines(pressure)
  return vim.tbl_map(function(share)
    local at = share.location
    return {
      filename = at and vim.uri_to_fname(at.uri),
      lnum = at and at.range.start.line + 1,
      text = ('%s from %s%s'):format(registers(share, pressure), share.name, share.text and ': ' .. share.text or ''),
    }
  end, pressure.sourcePeak and pressure.sourcePeak.shares or {})
end

---@param buffer integer
---@param pressure nir.Pressure
---@return vim.quickfix.entry[]
local function live_values(buffer, pressure)
  local vector, scalar = {}, {}
  for _, value in ipairs(pressure.peak.live) do
    local length = value.length .. (value.length == 1 and ' instruction' or ' instructions')
    table.insert(value.vgprs > 0 and vector or scalar, {
      bufnr = buffer,
      lnum = value.range.start.line + 1,
      text = ('%s: %s, live over %s'):format(value.name, registers(value, pressure), length),
    })
  end
  return vim.list_extend(vector, scalar)
end

---@param pressure nir.Pressure
---@return string
local function summary(pressure)
  local text = units(pressure).peak:format(pressure.peak.vgprs, pressure.peak.sgprs)
  text = pressure.occupancy and (text .. '. ' .. pressure.occupancy.explanation) or text
  local by_source = pressure.sourcePeak
  return by_source and table.concat({ by_source.summary, text, unpack(by_source.warnings) }, '\n') or text
end

--- Moves to the peak, and fills the location list with the source lines and the values that are live there.
function M.jump_to_peak()
  local buffer, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  ---@param pressure nir.Pressure?
  server.ask(buffer, 'pressure', follow.cursor_line(buffer), function(pressure, problem)
    if not (pressure and pressure.peak) then
      return vim.notify(problem or 'This shader stores nothing, so it has no peak', vim.log.levels.WARN)
    end
    if vim.api.nvim_get_current_win() == window and vim.api.nvim_get_current_buf() == buffer then
      vim.cmd.normal({ (pressure.peak.line + 1) .. 'G', bang = true })
      local items = vim.list_extend(source_lines(pressure), live_values(buffer, pressure))
      vim.fn.setloclist(window, {}, ' ', { title = 'Live at the peak', items = items })
      vim.notify(summary(pressure))
    end
  end)
end

return M
