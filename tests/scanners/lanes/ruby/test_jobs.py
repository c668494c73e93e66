from tests.snippets import assert_marks

SUBJECT = """
class Subject < ApplicationRecord
  belongs_to :synonym, class_name: "Subject", optional: true
  belongs_to :broader, class_name: "Subject", optional: true
  has_many :narrower, class_name: "Subject", foreign_key: :broader_id

  def outline
    narrower.map(&:outline) # want RC-2 refuted
  end
end
"""


def job(body, **others):
    source = f"class NightlyJob < ApplicationJob\n  def perform\n{body}\n  end\nend\n"
    return assert_marks({"app/jobs/nightly_job.rb": source, **{f"app/models/{k}.rb": v for k, v in others.items()}})


def test_a_walk_from_the_roots_by_a_call_with_no_parentheses():
    job("Subject.where(broader_id: nil).map(&:outline)", subject=SUBJECT)


def test_a_range_starts_with_its_cursor():
    job("""
        from = Date.new(2000, 1, 1)
        loop do # want RC-4
          loans = Loan.where(due_on: from...Date.today).order(:due_on).limit(300).to_a
          break if loans.empty?
          from = loans.last.due_on
        end
    """)


def test_preloading_does_not_make_the_parts_of_one_row_many():
    job("""
        ids, letter = User.pluck(:id), Letter.first
        letter.pages.preload(:blob).reject { |page| ids.include?(page.user_id) } # want CX-1 unconfirmed
    """)
