from tests.snippets import assert_marks

FILES = {}

FILES["Gemfile"] = """
gem "rails"
"""

FILES["app/models/employee.rb"] = """
class Employee < ApplicationRecord
  belongs_to :manager, class_name: "Employee", optional: true
  has_many :reports, class_name: "Employee", foreign_key: "manager_id"
  has_many :shifts
  scope :active, -> { where(left_at: nil) }
  scope :hired_in, ->(year) { where(year: year) }

  def headcount
    1 + reports.sum(&:headcount) # want RC-2
  end

  def chain_of_command
    chain = []
    boss = manager
    until boss.nil? # want RC-2
      chain.unshift(boss)
      boss = boss.manager
    end
    chain
  end

  def first_managers
    boss = self
    10.times.map { boss = boss&.manager }
  end
end
"""

FILES["app/models/shift.rb"] = """
class Shift < ApplicationRecord
  belongs_to :employee
  scope :unpaid, -> { where(paid: false) }
end
"""

FILES["app/api/payroll_api.rb"] = """
class PayrollApi < Grape::API
  params do
    requires :ids, type: Array[Integer]
  end
  post "/payroll" do
    employees = Employee.active.hired_in(2020)
    employees.each do |employee|
      Employee.transaction do
        employee.pay! if params[:ids].map(&:to_i).include?(employee.id) # want CX-4
      end
    end
  end

  patch "/employees/:id" do
    employee = Employee.find(params[:id])
    employee.update(params.permit(:name, :manager_id))
    [employee.headcount, employee.chain_of_command, employee.first_managers]
  end
end
"""

FILES["app/controllers/plans_controller.rb"] = """
class PlansController < ApplicationController
  MAX_DAYS = 20
  def ways
    render json: count_ways(params.fetch(:days).to_i)
  end

  def few_ways
    render json: count_few([params[:days].to_i, MAX_DAYS].min)
  end

  def slots
    at, step = Time.zone.now, params[:minutes].to_i.minutes
    list = []
    while at < 1.day.from_now # want RC-4
      list << at
      at += step
    end
  end

  def safe_slots
    step = params[:step].to_i
    return head :bad_request unless step.positive?
    at = 0
    at += step while at < 100
    width = params[:width].to_i.clamp(1, 50)
    at += width while at < 500
  end

  def teams
    people = Employee.pluck(:id)
    render json: people.combination(3).to_a.first(50) # want CX-6
  end

  def lazy_teams
    people = Employee.pluck(:id)
    render json: people.combination(3).first(50)
  end

  def unpaid
    employee = Employee.find(params[:id])
    approved = Approval.pluck(:shift_id)
    mine = employee.shifts.unpaid.reject { |shift| approved.include?(shift.id) } # want CX-1 unconfirmed
    page = Shift.order(:id).page(params[:page]).per(25).reject { |shift| approved.include?(shift.id) }
    done = []
    Shift.find_each { |shift| done |= [shift.employee_id] } # want CX-2
    left = Shift.all.to_a
    approved.each { |id| left.delete_if { |shift| shift.id == id } } # want CX-5
    rest = Shift.ids
    approved.each { |id| rest -= [id] } # want CX-1
    counts = Hash.new(0)
    approved.each { |id| counts[id] += 1 if counts.include?(id) }
    range = (1..Shift.count)
    approved.select { |id| range.include?(id) }
    render json: [mine, page, done]
  end

  def report
    rows = Shift.all.to_a
    top = rows.map { |row| row.hours * 100 / rows.map(&:hours).max } # want CX-4
    hash = rows.reduce({}) { |acc, row| acc.merge!(row.id => row) }
    by_day = rows.group_by(&:day)
    by_day.each { |day, shifts| shifts.sort_by(&:hours).first }
    rows.each_slice(100) { |batch| batch.each { |row| batch.index(row) } }
    rows.each { |row| Rails.logger.info("#{rows.size} #{row.id}") }
    render json: [top, hash]
  end

  private

  def count_ways(days)
    return 1 if days < 2
    count_ways(days - 1) + count_ways(days - 2) # want RC-3
  end

  def count_few(days) = days < 2 ? 1 : count_few(days - 1) + count_few(days - 2)
end
"""

FILES["app/jobs/formula_job.rb"] = """
class FormulaJob < ApplicationJob
  def perform(id)
    tokens = Formula.find(id).source.chars
    expression(tokens)
    tries = 0
    begin
      push
    rescue Timeout::Error
      retry if (tries += 1) < 3
    end
    cursor = nil
    loop do
      page = client.list(cursor: cursor)
      cursor = page.next_cursor
      break unless cursor
    end
  end

  def expression(tokens)
    parts = []
    while (token = tokens.shift)
      return parts if token == ")"
      parts << (token == "(" ? expression(tokens) : token) # want RC-1
    end
    parts
  end
end
"""


def test_scopes_grape_and_active_job():
    assert_marks(FILES)
