--- The `:Nir` command.
local capture = require('nir-analyzer.capture')
local choices_by_file = require('nir-analyzer.choices')
local passes = require('nir-analyzer.passes')
local pressure = require('nir-analyzer.pressure')
local server = require('nir-analyzer.server')
local verify = require('nir-analyzer.verify')

local M = {}

---@class nir.Subcommand
---@field run fun(argument: any)
---@field takes_flags? boolean Its argument is the list of all further words.
---@field choices? fun(on_choices: fun(choices: string[])) The values of its argument.

local COMPLETION_TIMEOUT_MS = 1000

---@param choices string[]
local function one_of(choices)
  return function(on_choices)
    on_choices(choices)
  end
end

---@param amount string
local function set_hints(amount)
  server.configure(function(settings)
    settings.hints = amount --[[@as nir.HintAmount]]
  end)
end

--- Changes the choice for the current file, or for the one that the current view shows, once the server takes it.
---@param name 'target'|'wave'
local function pick(name)
  return function(word)
    local buffer = vim.b.nir_source or vim.api.nvim_get_current_buf()
    local value = word ~= 'auto' and (tonumber(word) or word) or nil
    local problem = server.refusal(buffer, { [name] = value })
    if problem then
      return vim.notify(problem, vim.log.levels.ERROR)
    end
    server.configure(function(settings)
      settings.files = choices_by_file.update(buffer, function(choice)
        choice[name] = value
      end)
    end)
  end
end

local function fix_all()
  vim.lsp.buf.code_action({ context = { only = { 'source.fixAll' }, diagnostics = {} }, apply = true })
end

---@type table<string, nir.Subcommand>
local subcommands = {
  code = { run = require('nir-analyzer.machine_code').toggle },
  peak = { run = pressure.jump_to_peak },
  capture = { run = capture.start, takes_flags = true },
  log = { run = capture.open_log },
  fix = { run = fix_all },
  passes = { run = passes.list },
  pass = { run = passes.go_to, choices = one_of({ 'previous', 'next', 'invalid', 'introduced', 'removed' }) },
  diff = { run = passes.diff },
  compare = { run = passes.compare },
  verify = { run = verify.find },
  values = { run = verify.values, takes_flags = true },
  cancel = { run = verify.cancel },
  target = { run = pick('target'), choices = server.targets },
  wave = { run = pick('wave'), choices = one_of({ '32', '64', 'auto' }) },
  hints = { run = set_hints, choices = one_of({ 'off', 'peak', 'changes', 'all' }) },
  pressure = {
    run = function(style)
      pressure.display(vim.api.nvim_get_current_buf(), style --[[@as nir.PressureStyle]])
    end,
    choices = one_of({ 'text', 'signs', 'off' }),
  },
}

---@return string[]
local function names()
  local all = vim.tbl_keys(subcommands)
  table.sort(all)
  return all
end

---@param name string
---@param words string[]
local function run(name, words)
  local subcommand, choice = subcommands[name], words[1]
  if not subcommand then
    return vim.notify(':Nir takes one of ' .. table.concat(names(), ', '), vim.log.levels.ERROR)
  end
  if not subcommand.choices then
    return subcommand.run(subcommand.takes_flags and words or nil)
  end
  -- Targets have aliases, which the server checks.
  if choice and name == 'target' then
    return subcommand.run(choice)
  end
  subcommand.choices(function(choices)
    if not choice then
      return vim.ui.select(choices, { prompt = 'NIR ' .. name }, function(picked)
        if picked then
          subcommand.run(picked)
        end
      end)
    end
    if vim.list_contains(choices, choice) then
      return subcommand.run(choice)
    end
    vim.notify((':Nir %s takes one of %s'):format(name, table.concat(choices, ', ')), vim.log.levels.ERROR)
  end)
end

---@param lead string
---@param command_line string
---@return string[]
local function complete(lead, command_line)
  local subcommand = subcommands[command_line:match('Nir%s+(%S+)%s')]
  local choices = not subcommand and names() or nil
  if subcommand and subcommand.choices then
    subcommand.choices(function(found)
      choices = found
    end)
    vim.wait(COMPLETION_TIMEOUT_MS, function()
      return choices ~= nil
    end, 5)
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices or {})
end

function M.register()
  vim.api.nvim_create_user_command('Nir', function(command)
    run(command.fargs[1], vim.list_slice(command.fargs, 2))
  end, { nargs = '+', complete = complete, desc = 'Machine code, pressure, targets and passes for NIR' })
end

return M
